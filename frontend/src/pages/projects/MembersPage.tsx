import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, inProject, unwrap } from "../../api/client";
import type { Member, Project, Role, User } from "../../api/types";
import { Button } from "../../ui/Button";
import { Card } from "../../ui/Card";
import { Choice } from "../../ui/Choice";
import { Copyable } from "../../ui/Copyable";
import { Input, Select } from "../../ui/Field";
import { Form } from "../../ui/Form";
import { capitalised } from "../../ui/format";
import { LinkIcon } from "../../ui/icons";
import { ErrorNotice, Notice } from "../../ui/Notice";
import { Columns, Page, Row, Stack } from "../../ui/Page";
import { Loaded } from "../../ui/states";
import { actionColumn, Described, Table } from "../../ui/Table";
import { DemoLimit } from "../accounts/demo";
import { membersQuery, useChange } from "../queries";
import { Removal } from "../Removal";
import { ROLE_NAMES, ROLES } from "../roles";
import { UnusedLinks } from "./UnusedLinks";

const ROLE_OPTIONS = ROLE_NAMES.map((role) => ({
  value: role,
  label: capitalised(role),
  description: ROLES[role],
}));

export function MembersPage({ project, user }: { project: Project; user: User }) {
  const query = useQuery(membersQuery(project.id));
  return (
    <Page
      title="Members"
      intro="Agreement and gold need two people who annotate the same documents. Every role can annotate."
    >
      {user.is_demo ? <DemoLimit cannot="invite people" /> : <Invite project={project} />}
      <Loaded query={query}>
        {(members) => <Members project={project} user={user} members={members} />}
      </Loaded>
    </Page>
  );
}

function Invite({ project }: { project: Project }) {
  const [role, setRole] = useState<Role>("annotator");
  const [username, setUsername] = useState("");
  const invite = useChange(project.id, (role: Role) =>
    unwrap(
      api.POST("/api/projects/{project}/invitations", {
        ...inProject(project.id),
        body: { role },
      }),
    ),
  );
  const add = useChange(
    project.id,
    () =>
      unwrap(
        api.POST("/api/projects/{project}/members", {
          ...inProject(project.id),
          body: { username, role },
        }),
      ),
    () => setUsername(""),
  );
  const isLocal = ["127.0.0.1", "localhost", "[::1]"].includes(location.hostname);

  return (
    <Card title="Bring someone in">
      <Choice label="Role" options={ROLE_OPTIONS} value={role} onChange={setRole} />
      <Columns>
        <Stack>
          <div>
            <Described name="With a link">
              For someone new. They choose a username and a password.
            </Described>
          </div>
          <Row>
            <Button
              variant="primary"
              icon={<LinkIcon />}
              busy={invite.isPending}
              onClick={() => invite.mutate(role)}
            >
              Make invitation link
            </Button>
          </Row>
        </Stack>
        <Form onSubmit={add.mutate}>
          <div>
            <Described name="By username">For someone who has an account on this server.</Described>
          </div>
          <Row>
            <Input
              required
              aria-label="Username"
              placeholder="Username"
              value={username}
              onChange={(event) => setUsername(event.target.value)}
            />
            <Button type="submit" busy={add.isPending}>
              Add member
            </Button>
          </Row>
        </Form>
      </Columns>
      <ErrorNotice error={invite.error ?? add.error} />
      {invite.data && (
        <>
          <Copyable text={location.origin + invite.data.path} />
          <Notice tone="success">
            This link lets one person join as {invite.variables} within {invite.data.days} days.
            Copy it now, since it is not shown again.
            {isLocal &&
              " Its address works only on this computer: try it in a private window, or open Twinmark at an address that others can reach."}
          </Notice>
        </>
      )}
      <UnusedLinks project={project.id} onRevoked={invite.reset} />
    </Card>
  );
}

function Members({ project, user, members }: { project: Project; user: User; members: Member[] }) {
  const [leaving, setLeaving] = useState<Member>();
  const change = useChange(project.id, ({ id, role }: Member) =>
    unwrap(
      api.PATCH("/api/projects/{project}/members/{member}", {
        params: { path: { project: project.id, member: id } },
        body: { role },
      }),
    ),
  );

  return (
    <>
      <ErrorNotice error={change.error} />
      <Card flush>
        <Table
          label="Members"
          rows={members}
          rowKey={({ id }) => id}
          columns={[
            {
              heading: "Member",
              cell: ({ username }) => (
                <Described name={username === user.username ? `${username} (you)` : username} />
              ),
            },
            {
              heading: "Role",
              width: "11rem",
              cell: (member) => (
                <Select
                  aria-label={`Role of ${member.username}`}
                  value={member.role}
                  disabled={user.is_demo}
                  onChange={(event) =>
                    change.mutate({ ...member, role: event.target.value as Role })
                  }
                >
                  {ROLE_OPTIONS.map(({ value, label }) => (
                    <option key={value} value={value}>
                      {label}
                    </option>
                  ))}
                </Select>
              ),
            },
            !user.is_demo && actionColumn("Remove", ({ username }: Member) => username, setLeaving),
          ]}
        />
      </Card>
      {leaving && (
        <Removal
          project={project}
          title={`Remove ${leaving.username}?`}
          remove={() =>
            unwrap(
              api.DELETE("/api/projects/{project}/members/{member}", {
                params: { path: { project: project.id, member: leaving.id } },
              }),
            )
          }
          onClose={() => setLeaving(undefined)}
        >
          They can no longer open this project. What they have annotated stays, and still counts.
          Under a plan, what they had not finished goes to the others.
        </Removal>
      )}
    </>
  );
}
