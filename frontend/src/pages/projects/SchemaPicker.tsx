import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, unwrap } from "../../api/client";
import { Choice } from "../../ui/Choice";
import { Loaded } from "../../ui/states";
import { TomlFields } from "../TomlFields";
import { SchemaLabels } from "./SchemaLabels";

const OTHER_SOURCES = [
  { value: "own", label: "Your own", description: "A short TOML file that lists your labels." },
  {
    value: "inferred",
    label: "From the files",
    description: "Whatever labels the files that you import use.",
  },
];

const EXAMPLE = `name = "symptoms"

[[entities]]
name = "Drug"

[[entities]]
name = "Symptom"

[[relations]]
name = "causes"
pairs = [{ source = ["Drug"], target = ["Symptom"] }]
`;

/** The controls, and what they amount to in a request. */
export function useSchemaPicker() {
  const query = useQuery({ queryKey: ["schemas"], queryFn: () => unwrap(api.GET("/api/schemas")) });
  const schemas = query.data?.schemas ?? [];
  const sources = [
    ...schemas.map(({ name = "", description }) => ({ value: name, label: name, description })),
    ...OTHER_SOURCES,
  ];
  const [picked, setSource] = useState<string>();
  const [toml, setToml] = useState(EXAMPLE);
  const source = picked ?? sources[0]!.value;
  const builtIn = schemas.find((schema) => schema.name === source);
  const choice = { schema: builtIn?.name, toml: source === "own" ? toml : null };
  const picker = (
    <Loaded query={query}>
      {() => (
        <>
          <Choice label="Schema" options={sources} value={source} onChange={setSource} />
          {builtIn && <SchemaLabels schema={builtIn} />}
          {source === "own" && (
            <TomlFields
              label="Schema file"
              hint="A label may also have a description, a colour and a key. A relation without pairs joins any two entities."
              toml={toml}
              onChange={setToml}
            />
          )}
          {source === "inferred" && (
            <p className="muted">
              Choose this for a corpus that is annotated already. A brat{" "}
              <code>annotation.conf</code> is used if it is among the files. Otherwise any relation
              may join any two entities, and later imports can add labels.
            </p>
          )}
        </>
      )}
    </Loaded>
  );
  return { picker, choice, isReady: query.isSuccess };
}
