/** An item's attributes, concept ids and notes. */

import {
  type ComponentProps,
  type KeyboardEvent,
  useEffectEvent,
  useLayoutEffect,
  useRef,
} from "react";
import type { Attribute, Entity } from "../../api/types";
import { IconButton } from "../../ui/Button";
import { Checkbox, Input, Select, Textarea } from "../../ui/Field";
import { CloseIcon } from "../../ui/icons";
import { update } from "../actions/items";
import { NOTE_FIELD } from "../actions/keys";
import type { Editor } from "../Editor";
import type { Item } from "../edits/merge";
import { isEntity } from "../work/items";
import styles from "./Side.module.css";

interface Props<T extends Item = Item> {
  editor: Editor;
  item: T;
}

/** Those that the schema gives the label, then any others that an import brought. */
function attributesOf(editor: Editor, item: Item): Attribute[] {
  const listed = isEntity(item) ? editor.labels.attributesOf(item.label) : [];
  const others = Object.entries(item.attributes ?? {})
    .filter(([name]) => !listed.some((attribute) => attribute.name === name))
    .map(([name, value]) => ({ name, values: typeof value === "string" ? [value] : [] }));
  return [...listed, ...others];
}

export function Attributes({ editor, item }: Props) {
  const held = new Map(Object.entries(item.attributes ?? {}));
  function set(name: string, value: string | boolean) {
    const entries = [...new Map(held).set(name, value)].filter(([, kept]) => kept);
    update(editor, item, { attributes: Object.fromEntries(entries) });
  }
  return attributesOf(editor, item).map(({ name, values = [], description }) => {
    const value = held.get(name) ?? "";
    return values.length ? (
      <label key={name} className={styles.attribute} title={description}>
        {name}
        <Select value={String(value)} onChange={(event) => set(name, event.target.value)}>
          <option value="">–</option>
          {[...new Set([...values, String(value)])].filter(Boolean).map((option) => (
            <option key={option}>{option}</option>
          ))}
        </Select>
      </label>
    ) : (
      <Checkbox
        key={name}
        label={name}
        title={description}
        checked={Boolean(value)}
        onChange={(event) => set(name, event.target.checked)}
      />
    );
  });
}

type Control = HTMLInputElement | HTMLTextAreaElement;

/** For a field that is saved on Enter and on leaving it. It then shows `stored` again. */
function useSavedOnLeaving<Field extends Control>(stored: string, save: (typed: string) => void) {
  const ref = useRef<Field>(null);
  function leave(field: Control) {
    const typed = field.value.trim();
    field.value = stored;
    if (typed !== stored) save(typed);
  }
  // A field that is taken off the page, as by the browser's Back, gets no blur.
  const onRemoved = useEffectEvent((field: Control) => {
    if (field === document.activeElement) leave(field);
  });
  useLayoutEffect(() => {
    const field = ref.current!;
    return () => onRemoved(field);
  }, []);
  return {
    ref,
    defaultValue: stored,
    onBlur: ({ currentTarget }: { currentTarget: Control }) => leave(currentTarget),
    onKeyDown(event: KeyboardEvent<Control>) {
      const plain = !event.shiftKey && !event.ctrlKey && !event.metaKey;
      if (event.key !== "Enter" || !plain || event.nativeEvent.isComposing) return;
      event.preventDefault();
      event.currentTarget.blur();
    },
  };
}

export function Concepts({ editor, item }: Props<Entity>) {
  const { concepts = [] } = item;
  function add(typed: string) {
    const [, id, name] = /^(\S+)\s*(.*)$/.exec(typed)!;
    const others = concepts.filter((concept) => concept.id !== id);
    update(editor, item, { concepts: [...others, { id: id!, ...(name && { name }) }] });
  }
  const field = useSavedOnLeaving<HTMLInputElement>("", add);
  return (
    <>
      {concepts.map((concept, index) => (
        <div key={index} className={styles.line}>
          <span className={styles.words}>
            <code>{concept.id}</code> {concept.name}
          </span>
          <IconButton
            size="small"
            label={`Remove ${concept.id}`}
            icon={<CloseIcon />}
            onClick={() => update(editor, item, { concepts: concepts.toSpliced(index, 1) })}
          />
        </div>
      ))}
      <Input
        aria-label="Add a concept id"
        placeholder="Concept id, such as UMLS:C0015230"
        maxLength={255}
        {...field}
        // Going to another window, to look the id up, is not leaving the field.
        onBlur={(event) => event.target === document.activeElement || field.onBlur(event)}
      />
    </>
  );
}

type NoteProps = ComponentProps<"textarea"> & { note: string; onSave: (typed: string) => void };

function NoteField({ note, onSave, ...rest }: NoteProps) {
  const field = useSavedOnLeaving<HTMLTextAreaElement>(note, onSave);
  return (
    <Textarea rows={1} maxLength={2000} dir="auto" className={styles.note} {...field} {...rest} />
  );
}

/** A note is deleted by emptying it. */
export function Notes({ editor, item }: Props) {
  const { notes = [] } = item;
  const write = (index: number) => (typed: string) =>
    update(editor, item, { notes: notes.toSpliced(index, 1, typed).filter(Boolean) });
  return (
    <>
      {notes.map((note, index) => (
        <NoteField
          key={`${index} ${note}`}
          aria-label={`Note ${index + 1}`}
          note={note}
          onSave={write(index)}
        />
      ))}
      <NoteField
        id={NOTE_FIELD}
        aria-label="Add a note"
        placeholder="Add a note"
        note=""
        onSave={write(notes.length)}
      />
    </>
  );
}
