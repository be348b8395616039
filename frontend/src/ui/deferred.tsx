import { useQuery } from "@tanstack/react-query";
import type { ComponentType } from "react";
import { queryClient } from "../api/queries";
import { ErrorState, Loading } from "./states";

const NOT_LOADED = new Error("Part of the page did not load. The server may be away, or upgraded.");

/**
 * A component in a chunk of its own. `React.lazy` would do, but once it has suspended React holds
 * the content back for 300 ms, which is longer than the editor takes to load.
 *
 * A browser may remember that a chunk failed until the page is reloaded. Where a reload would
 * interrupt work, give a `Fallback`, which stands in for the component instead.
 */
export function deferred<Props extends object>(
  name: string,
  load: () => Promise<{ default: ComponentType<Props> }>,
  Fallback?: ComponentType<Props>,
) {
  const chunk = {
    queryKey: ["chunks", name],
    queryFn: load,
    staleTime: "static",
    gcTime: Infinity,
    structuralSharing: false,
  } as const;

  function Deferred(props: Props) {
    const { data, error } = useQuery(chunk);
    if (data) return <data.default {...props} />;
    if (!error) return <Loading />;
    if (Fallback) return <Fallback {...props} />;
    return <ErrorState error={NOT_LOADED} onRetry={() => location.reload()} />;
  }

  Deferred.preload = () => void queryClient.prefetchQuery(chunk);
  return Deferred;
}
