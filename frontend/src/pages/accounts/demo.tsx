/** The demo's accounts, which need no password. */

import { useMutation, useQuery } from "@tanstack/react-query";
import { api, unwrap } from "../../api/client";
import { refreshSession, sessionQuery } from "../../api/queries";
import type { Session, User } from "../../api/types";
import { Choice } from "../../ui/Choice";
import { capitalised } from "../../ui/format";
import { ArrowRightIcon } from "../../ui/icons";
import { ErrorNotice, Notice } from "../../ui/Notice";
import { ROLES } from "../roles";
import styles from "./demo.module.css";

type Accounts = Session["demo"];

function useDemoSignIn() {
  return useMutation({
    mutationFn: (username: string) => unwrap(api.POST("/api/session/demo", { body: { username } })),
    onSuccess: refreshSession,
  });
}

/** The role, and the username too where two accounts share the role. */
function titleOf({ username, role }: Accounts[number], accounts: Accounts): string {
  const isShared = accounts.filter((account) => account.role === role).length > 1;
  return capitalised(isShared ? `${role} ${capitalised(username.replace(/^demo-/, ""))}` : role);
}

export function DemoButtons({ accounts }: { accounts: Accounts }) {
  const signIn = useDemoSignIn();
  return (
    <div className={styles.accounts}>
      {accounts.map((account) => (
        <button
          key={account.username}
          type="button"
          onClick={() => signIn.mutate(account.username)}
        >
          <span>
            <strong>{titleOf(account, accounts)}</strong>{" "}
            <small>{ROLES[account.role as keyof typeof ROLES]}</small>
          </span>
          <ArrowRightIcon />
        </button>
      ))}
      <ErrorNotice error={signIn.error} />
    </div>
  );
}

export function DemoSwitch({ user }: { user: User }) {
  const accounts = useQuery(sessionQuery).data?.demo ?? [];
  const signIn = useDemoSignIn();
  return (
    <div className={styles.switch}>
      <span aria-hidden="true">{signIn.error?.message ?? "Demo role"}</span>
      <Choice
        look="segments"
        label="Demo role"
        value={signIn.isPending ? signIn.variables : user.username}
        onChange={signIn.mutate}
        options={accounts.map((account) => ({
          value: account.username,
          label: titleOf(account, accounts),
        }))}
      />
    </div>
  );
}

export function DemoLimit({ cannot }: { cannot: string }) {
  const needsAdministrator = useQuery(sessionQuery).data?.needs_administrator;
  return (
    <Notice tone="neutral">
      Anyone can use a demo account, so it cannot {cannot}.{" "}
      {needsAdministrator
        ? "For an account of your own, open the one-time link in the terminal where Twinmark was started."
        : "Sign out, and sign in with an account of your own. A project’s manager can invite you."}
    </Notice>
  );
}
