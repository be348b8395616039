import type { FieldValues, Project } from "../../api/types";
import { Select } from "../../ui/Field";
import { SelectionPicker } from "../SelectionPicker";
import styles from "./AgreementPage.module.css";
import { type ComparableLayer, type Scope, useAddress } from "./queries";

const keyOf = ({ a, b }: Scope) => JSON.stringify([a, b]);

interface Props {
  project: Project;
  layers: ComparableLayer[];
  fields: FieldValues[];
}

/** Which layers and which documents the page is about. */
export function ScopePicker({ project, layers, fields }: Props) {
  const { scope, change } = useAddress();
  return (
    <>
      <PairPicker layers={layers} />
      {(scope.field || fields.length > 0) && (
        <SelectionPicker
          project={project}
          label="Documents"
          value={scope}
          onChange={({ field, value }) => change({ field, value })}
        />
      )}
    </>
  );
}

function PairPicker({ layers }: Pick<Props, "layers">) {
  const { scope, change } = useAddress();
  const [people, gold, models] = ["annotator", "gold", "model"].map((wanted) =>
    layers.filter(({ kind }) => kind === wanted).map(({ name }) => name),
  ) as [string[], string[], string[]];
  const withLater = (firsts: string[], rest: string[]): Scope[] =>
    firsts.flatMap((a, index) => [...firsts.slice(index + 1), ...rest].map((b) => ({ a, b })));
  const groups = {
    "Two annotators": withLater(people, []),
    "With gold or a model": withLater([...gold, ...models], people),
  };
  const pairs = Object.values(groups).flat();
  if (!scope.a && pairs.length === (people.length === 2 ? 1 : 0)) return null;

  const option = (pair: Scope) => (
    <option key={keyOf(pair)} value={keyOf(pair)}>
      {pair.a} and {pair.b}
    </option>
  );
  return (
    <Select
      aria-label="Annotators"
      className={styles.picker}
      value={keyOf(scope)}
      onChange={(event) => {
        const pair = pairs.find((pair) => keyOf(pair) === event.target.value);
        change({ a: pair?.a, b: pair?.b });
      }}
    >
      <option value={keyOf({})}>All annotators</option>
      {scope.a && !pairs.map(keyOf).includes(keyOf(scope)) && option(scope)}
      {Object.entries(groups).map(
        ([label, pairs]) =>
          pairs.length > 0 && (
            <optgroup key={label} label={label}>
              {pairs.map(option)}
            </optgroup>
          ),
      )}
    </Select>
  );
}
