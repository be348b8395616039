import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, unwrap } from "../../api/client";
import type { User } from "../../api/types";
import { Badge } from "../../ui/Badge";
import { Button } from "../../ui/Button";
import { Card } from "../../ui/Card";
import { Copyable } from "../../ui/Copyable";
import { Field, Input, Select } from "../../ui/Field";
import { Form } from "../../ui/Form";
import { moment } from "../../ui/format";
import { ErrorNotice, Notice } from "../../ui/Notice";
import { Columns, Row } from "../../ui/Page";
import { Loaded } from "../../ui/states";
import { actionColumn, Described, Table } from "../../ui/Table";
import { Confirmation } from "./Confirmation";
import { refreshAccounts, type Token, tokensQuery } from "./queries";

const LIFETIMES = [7, 30, 90, 365];

export function Tokens({ user }: { user: User }) {
  const query = useQuery(tokensQuery(user.id));
  const [name, setName] = useState("");
  const [days, setDays] = useState("90");
  const make = useMutation({
    mutationFn: () =>
      unwrap(api.POST("/api/account/tokens", { body: { name, days: days ? Number(days) : null } })),
    onSuccess: () => {
      setName("");
      return refreshAccounts();
    },
    gcTime: 0,
  });
  const made = query.data?.tokens.some(({ id }) => id === make.data?.token.id) && make.data;

  return (
    <Card
      title="API tokens"
      intro="A script that has a token acts as you, with your roles. It cannot make tokens or change passwords."
    >
      <Form onSubmit={make.mutate}>
        <Columns>
          <Field label="Token name">
            <Input
              required
              maxLength={100}
              placeholder="What it is for"
              value={name}
              onChange={(event) => setName(event.target.value)}
            />
          </Field>
          <Field label="Expires">
            <Select value={days} onChange={(event) => setDays(event.target.value)}>
              {LIFETIMES.map((lifetime) => (
                <option key={lifetime} value={lifetime}>
                  In {lifetime} days
                </option>
              ))}
              <option value="">Never</option>
            </Select>
          </Field>
        </Columns>
        <ErrorNotice error={make.error} />
        <Row>
          <Button type="submit" variant="primary" busy={make.isPending}>
            Make token
          </Button>
        </Row>
      </Form>
      {made && (
        <>
          <Copyable text={made.secret} />
          <Notice tone="success">
            Copy it now, since it is not shown again. Send it in the header{" "}
            <code>Authorization: Bearer …</code>
          </Notice>
        </>
      )}
      <Loaded query={query}>
        {({ tokens }) =>
          tokens.length > 0 ? (
            <TokenTable tokens={tokens} now={query.dataUpdatedAt} />
          ) : (
            <p className="muted">You have no tokens.</p>
          )
        }
      </Loaded>
    </Card>
  );
}

function TokenTable({ tokens, now }: { tokens: Token[]; now: number }) {
  const [revoking, setRevoking] = useState<Token>();
  return (
    <>
      <Table
        label="API tokens"
        rows={tokens}
        rowKey={({ id }) => id}
        columns={[
          { heading: "Token", cell: ({ name }) => <Described name={name} /> },
          { heading: "Made", cell: ({ created }) => moment(created) },
          {
            heading: "Expires",
            cell: ({ expires }) => {
              if (!expires) return "Never";
              const isOver = Date.parse(expires) <= now;
              return isOver ? <Badge tone="warning">Expired</Badge> : moment(expires);
            },
          },
          {
            heading: "Last used",
            cell: ({ last_used }) => (last_used ? moment(last_used) : "Never"),
          },
          actionColumn("Revoke", ({ name }: Token) => name, setRevoking),
        ]}
      />
      {revoking && (
        <Confirmation
          title={`Revoke ${revoking.name}?`}
          action="Revoke"
          act={() =>
            unwrap(
              api.DELETE("/api/account/tokens/{key}", { params: { path: { key: revoking.id } } }),
            )
          }
          onClose={() => setRevoking(undefined)}
        >
          Scripts that use it are refused from now on.
        </Confirmation>
      )}
    </>
  );
}
