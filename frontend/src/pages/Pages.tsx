import type { Session } from "../api/types";

export default function Pages({ session }: { session: Session }) {
  return <main>{session.user ? "Twinmark" : "Sign in"}</main>;
}
