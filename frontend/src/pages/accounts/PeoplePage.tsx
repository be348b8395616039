import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import type { User } from "../../api/types";
import { Badge } from "../../ui/Badge";
import { Button } from "../../ui/Button";
import { Card } from "../../ui/Card";
import { capitalised, count, moment } from "../../ui/format";
import { Page, Row } from "../../ui/Page";
import { Loaded } from "../../ui/states";
import { Described, Table } from "../../ui/Table";
import { Status } from "../admin/Status";
import { AuditLog } from "../privacy/AuditLog";
import { PersonDialog } from "./PersonDialog";
import { peopleQuery, type Person } from "./queries";

export function PeoplePage({ user }: { user: User }) {
  const query = useQuery(peopleQuery(user.id));
  const [openId, setOpenId] = useState<number>();
  const open = query.data?.people.find(({ id }) => id === openId);

  return (
    <Page
      title="People"
      intro="Everyone who has an account on this server. New people come in by a project’s invitation link."
    >
      <Loaded query={query}>
        {({ people }) => (
          <Card flush>
            <Table
              label="People"
              rows={people}
              rowKey={({ id }) => id}
              columns={[
                { heading: "Person", cell: (person) => <Name person={person} user={user} /> },
                { heading: "Signs in with", cell: waysIn },
                {
                  heading: "Last sign-in",
                  cell: ({ last_sign_in }) => (last_sign_in ? moment(last_sign_in) : "Never"),
                },
                { heading: "Projects", kind: "number", cell: ({ projects }) => count(projects) },
                { heading: "Tokens", kind: "number", cell: ({ tokens }) => count(tokens) },
                {
                  heading: "Manage",
                  kind: "actions",
                  width: "7rem",
                  cell: ({ id, username }) =>
                    id !== user.id && (
                      <Button
                        size="small"
                        variant="ghost"
                        aria-label={`Manage ${username}`}
                        onClick={() => setOpenId(id)}
                      >
                        Manage
                      </Button>
                    ),
                },
              ]}
            />
          </Card>
        )}
      </Loaded>
      {user.is_admin && (
        <>
          <Status />
          <AuditLog />
        </>
      )}
      {open && <PersonDialog person={open} onClose={() => setOpenId(undefined)} />}
    </Page>
  );
}

function Name({ person, user }: { person: Person; user: User }) {
  return (
    <Row>
      <Described name={person.id === user.id ? `${person.username} (you)` : person.username} />
      {person.is_admin && <Badge tone="accent">Administrator</Badge>}
      {!person.is_active && <Badge tone="warning">Deactivated</Badge>}
    </Row>
  );
}

function waysIn({ has_password, is_linked }: Person): string {
  const ways = [has_password && "password", is_linked && "single sign-on"].filter(Boolean);
  return capitalised(ways.join(", ") || "a reset link");
}
