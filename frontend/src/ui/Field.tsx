import { type ComponentProps, createContext, type ReactNode, use, useId } from "react";
import styles from "./Field.module.css";

const ControlProps = createContext<{ id?: string; "aria-describedby"?: string }>({});

/** Names and explains the `Input`, `Select` or `Textarea` inside it. */
export function Field({
  label,
  hint,
  children,
}: {
  label: string;
  hint?: ReactNode;
  children: ReactNode;
}) {
  const id = useId();
  const hintId = hint ? `${id}-hint` : undefined;
  return (
    <div className={styles.field}>
      <label htmlFor={id}>{label}</label>
      <ControlProps value={{ id, "aria-describedby": hintId }}>{children}</ControlProps>
      {hint && (
        <p id={hintId} className={styles.hint}>
          {hint}
        </p>
      )}
    </div>
  );
}

function useControl<Props extends { className?: string }>(props: Props) {
  return {
    ...use(ControlProps),
    ...props,
    className: `${styles.control} ${props.className ?? ""}`,
  };
}

export function Input(props: ComponentProps<"input">) {
  return <input {...useControl(props)} />;
}

export function Select(props: ComponentProps<"select">) {
  return <select {...useControl(props)} />;
}

export function Textarea(props: ComponentProps<"textarea">) {
  return <textarea {...useControl(props)} />;
}

export function Checkbox({ label, ...rest }: ComponentProps<"input"> & { label: ReactNode }) {
  return (
    <label className={styles.checkbox}>
      <input type="checkbox" {...rest} />
      <span>{label}</span>
    </label>
  );
}
