import { type ReactNode, useId } from "react";
import styles from "./Choice.module.css";

export interface Option<Value> {
  value: Value;
  label: string;
  description?: ReactNode;
}

interface Props<Value> {
  label: string;
  options: readonly Option<Value>[];
  value: Value;
  onChange: (value: Value) => void;
  /** Cards explain each option. Segments are compact, and their `label` is not shown. */
  look?: "cards" | "segments";
}

export function Choice<Value extends string>({
  label,
  options,
  value,
  onChange,
  look = "cards",
}: Props<Value>) {
  const name = useId();
  return (
    <fieldset className={styles.choice}>
      <legend className={look === "cards" ? styles.legend : "visually-hidden"}>{label}</legend>
      <div className={styles[look]}>
        {options.map((option) => (
          <label key={option.value}>
            <input
              type="radio"
              name={name}
              checked={option.value === value}
              onChange={() => onChange(option.value)}
            />
            <span>
              {option.label}
              {option.description && (
                <>
                  {" "}
                  <small>{option.description}</small>
                </>
              )}
            </span>
          </label>
        ))}
      </div>
    </fieldset>
  );
}
