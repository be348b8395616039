import type { ComponentProps, ReactNode } from "react";
import { Link } from "wouter";
import styles from "./Button.module.css";
import { Spinner } from "./Spinner";

interface Look {
  variant?: "primary" | "secondary" | "ghost" | "danger";
  size?: "small" | "medium" | "large";
  icon?: ReactNode;
  className?: string;
}

function classOf({ variant = "secondary", size = "medium", className = "" }: Look): string {
  return `${styles.button} ${styles[variant]} ${styles[size]} ${className}`;
}

type ButtonProps = Look & ComponentProps<"button"> & { busy?: boolean };

export function Button({
  variant,
  size,
  icon,
  className,
  busy,
  disabled,
  children,
  ...rest
}: ButtonProps) {
  return (
    <button
      type="button"
      className={classOf({ variant, size, className })}
      disabled={disabled || busy}
      {...rest}
    >
      {busy ? <Spinner /> : icon}
      {children}
    </button>
  );
}

export function IconButton({ label, className = "", ...rest }: ButtonProps & { label: string }) {
  return (
    <Button
      variant="ghost"
      aria-label={label}
      title={label}
      className={`${styles.square} ${className}`}
      {...rest}
    />
  );
}

type LinkProps = Look & {
  href: string;
  children?: ReactNode;
  download?: boolean;
  "aria-label"?: string;
};

/** A link that looks like a button. A download goes to the server, anything else to the router. */
export function ButtonLink({ variant, size, icon, className, children, ...rest }: LinkProps) {
  const Anchor = rest.download ? "a" : Link;
  return (
    <Anchor className={classOf({ variant, size, className })} {...rest}>
      {icon}
      {children}
    </Anchor>
  );
}
