import type { ComponentProps } from "react";
import type { Author } from "../api/types";
import { Select } from "../ui/Field";
import { counted } from "../ui/format";

/** The chosen layer if it exists, else gold, else the first. */
export function chosenLayer(authors: Author[], wanted?: string): Author | undefined {
  return (
    authors.find(({ name }) => name === wanted) ??
    authors.find(({ kind }) => kind === "gold") ??
    authors[0]
  );
}

type Props = Omit<ComponentProps<"select">, "onChange"> & {
  authors: Author[];
  onChange: (name: string) => void;
};

export function LayerSelect({ authors, onChange, ...rest }: Props) {
  return (
    <Select onChange={(event) => onChange(event.target.value)} {...rest}>
      {authors.map(({ name, kind, submitted }) => (
        <option key={name} value={name}>
          {name} ({kind !== "gold" && `${kind}, `}
          {counted(submitted, "document")})
        </option>
      ))}
    </Select>
  );
}
