import { useState } from "react";
import { Button } from "../../ui/Button";
import { Field, Input } from "../../ui/Field";
import { Form } from "../../ui/Form";
import { ErrorNotice } from "../../ui/Notice";

interface Props {
  action: string;
  isNew?: boolean;
  mutation: {
    mutate: (given: { username: string; password: string }) => void;
    error: Error | null;
    isPending: boolean;
  };
}

/** Asks for a username and a password: those of an account, or those that a new one is to have. */
export function Credentials({ action, isNew, mutation }: Props) {
  const [username, setUsername] = useState("");
  const [password, setPassword] = useState("");
  return (
    <Form onSubmit={() => mutation.mutate({ username, password })}>
      <Field
        label="Username"
        hint={isNew && "Letters, digits and . _ - without spaces. Your work is filed under it."}
      >
        <Input
          required
          autoComplete="username"
          autoCapitalize="none"
          value={username}
          onChange={(event) => setUsername(event.target.value)}
        />
      </Field>
      <Field label="Password" hint={isNew && "At least 8 characters, and not a common password."}>
        <Input
          required
          type="password"
          autoComplete={isNew ? "new-password" : "current-password"}
          value={password}
          onChange={(event) => setPassword(event.target.value)}
        />
      </Field>
      <ErrorNotice error={mutation.error} />
      <Button type="submit" variant="primary" size="large" busy={mutation.isPending}>
        {action}
      </Button>
    </Form>
  );
}
