import { useQuery } from "@tanstack/react-query";
import type { ComponentType } from "react";
import { queryClient } from "../api/queries";
import { ErrorState, Loading } from "./states";

/**
 * A component in a chunk of its own. `React.lazy` would do, but once it has suspended React holds
 * the content back for 300 ms, which is longer than the editor takes to load.
 */
export function deferred<Props extends object>(
  name: string,
  load: () => Promise<{ default: ComponentType<Props> }>,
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
    return error ? <ErrorState error={error} onRetry={() => location.reload()} /> : <Loading />;
  }

  Deferred.preload = () => void queryClient.prefetchQuery(chunk);
  return Deferred;
}
