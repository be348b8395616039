import type { Author, FieldValues } from "../../api/types";
import { Select } from "../../ui/Field";
import styles from "./AgreementPage.module.css";
import { useAddress } from "./queries";

type Choice = [string | null | undefined, string | null | undefined];

const ALL: Choice = [null, null];

/** Which annotators and which documents the page is about. */
export function ScopePicker({ authors, fields }: { authors: Author[]; fields: FieldValues[] }) {
  const { scope, change } = useAddress();
  const names = authors.filter(({ kind }) => kind === "annotator").map(({ name }) => name);
  const pairs = names.flatMap((a, index) => names.slice(index + 1).map((b): Choice => [a, b]));
  // A field with too many values to list is reached through its table.
  const selections = fields
    .filter(({ values, more }) => values.length > 1 && !more)
    .flatMap(({ name, values }) => values.map((value): Choice => [name, value]));
  return (
    <>
      <Picker
        label="Annotators"
        all="All annotators"
        joint=" and "
        choices={pairs.length > 1 ? pairs : []}
        chosen={[scope.a, scope.b]}
        onChange={([a, b]) => change({ a, b })}
      />
      <Picker
        label="Documents"
        all="All documents"
        joint=": "
        choices={selections}
        chosen={[scope.field, scope.value]}
        onChange={([field, value]) => change({ field, value })}
      />
    </>
  );
}

interface PickerProps {
  label: string;
  all: string;
  joint: string;
  choices: Choice[];
  chosen: Choice;
  onChange: (choice: Choice) => void;
}

function Picker({ label, all, joint, choices, chosen, onChange }: PickerProps) {
  const options = new Map([ALL, ...choices, chosen].map((one) => [JSON.stringify(one), one]));
  if (options.size === 1) return null;
  return (
    <Select
      aria-label={label}
      className={styles.picker}
      value={JSON.stringify(chosen)}
      onChange={(event) => onChange(options.get(event.target.value)!)}
    >
      {[...options].map(([key, choice]) => (
        <option key={key} value={key}>
          {choice.some(Boolean) ? choice.join(joint) : all}
        </option>
      ))}
    </Select>
  );
}
