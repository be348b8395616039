import { useRef, useState } from "react";
import { Button } from "./Button";
import styles from "./Copyable.module.css";
import { CheckIcon, CopyIcon } from "./icons";

/** A command or a link. Over plain HTTP there is no clipboard, so the text is only selected. */
export function Copyable({ text }: { text: string }) {
  const code = useRef<HTMLElement>(null);
  const [copied, setCopied] = useState<string>();

  function copy() {
    getSelection()?.selectAllChildren(code.current!);
    if (isSecureContext) void navigator.clipboard.writeText(text).then(() => setCopied(text));
  }

  return (
    <div className={styles.box}>
      <code ref={code}>{text}</code>
      <Button size="small" icon={copied === text ? <CheckIcon /> : <CopyIcon />} onClick={copy}>
        {copied === text ? "Copied" : isSecureContext ? "Copy" : "Select"}
      </Button>
    </div>
  );
}
