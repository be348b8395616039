import { Component, type ReactNode } from "react";
import { ErrorState } from "./states";

/** Catches a page that crashes, or whose script is gone after an upgrade. Reloading mends both. */
export class ErrorBoundary extends Component<{ children: ReactNode }, { error?: Error }> {
  state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error) {
    return { error };
  }

  render() {
    const { error } = this.state;
    return error ? (
      <ErrorState error={error} onRetry={() => location.reload()} />
    ) : (
      this.props.children
    );
  }
}
