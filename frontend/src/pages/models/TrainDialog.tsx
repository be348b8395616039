import type { UseMutationResult } from "@tanstack/react-query";
import { useState } from "react";
import type { Author, Job, ModelList, NewModel, User } from "../../api/types";
import { Button } from "../../ui/Button";
import { Choice } from "../../ui/Choice";
import { Dialog, DialogActions } from "../../ui/Dialog";
import { Checkbox, Field, Input } from "../../ui/Field";
import { Form } from "../../ui/Form";
import { capitalised } from "../../ui/format";
import { ErrorNotice } from "../../ui/Notice";
import { Columns } from "../../ui/Page";
import { chosenLayer, LayerSelect } from "../LayerSelect";
import { TomlFields } from "../TomlFields";

const OWN = { value: "own", label: "Your own", description: "A short TOML file of settings." };

const EXAMPLE = `name = "mine"
encoder = "distilbert/distilbert-base-uncased"
crf = true
epochs = 6
`;

interface Props {
  user: User;
  list: ModelList;
  /** The layers that can be learned from: at least one. */
  layers: Author[];
  /** The names of the project's own models. */
  taken: string[];
  start: UseMutationResult<Job, Error, NewModel>;
  onClose: () => void;
}

export function TrainDialog({ user, list, layers, taken, start, onClose }: Props) {
  const [model, setModel] = useState({
    name: "",
    recipe: list.default_recipe,
    layer: chosenLayer(layers)!.name,
    encoder: "",
    split_field: "",
    replace: false,
  });
  const [toml, setToml] = useState(EXAMPLE);
  const isOwn = model.recipe === OWN.value;
  const change = (fields: Partial<typeof model>) => setModel({ ...model, ...fields });
  const recipes = list.recipes.map(({ name, description }) => ({
    value: name,
    label: capitalised(name),
    description,
  }));

  function submit() {
    const optional = {
      toml: isOwn ? toml : null,
      encoder: model.encoder.trim() || null,
      split_field: model.split_field.trim() || null,
    };
    start.mutate({ ...model, ...optional }, { onSuccess: onClose });
  }

  return (
    <Dialog wide title="Train a model" onClose={onClose}>
      <Form onSubmit={submit}>
        <Columns>
          <Field label="Name" hint="Its suggestions become a layer of this name.">
            <Input
              required
              maxLength={100}
              value={model.name}
              onChange={({ target }) => change({ name: target.value })}
            />
          </Field>
          <Field label="Learn from" hint="Some documents are held back, to score the model.">
            <LayerSelect
              authors={layers}
              value={model.layer}
              onChange={(layer) => change({ layer })}
            />
          </Field>
        </Columns>
        {taken.includes(model.name.trim()) && (
          <Checkbox
            required
            label={`Replace the model called ${model.name}`}
            checked={model.replace}
            onChange={({ target }) => change({ replace: target.checked })}
          />
        )}
        <Choice
          label="Recipe"
          options={user.is_admin ? [...recipes, OWN] : recipes}
          value={model.recipe}
          onChange={(recipe) => change({ recipe })}
        />
        {isOwn && (
          <TomlFields
            label="Recipe file"
            hint="Other settings include pooling, lstm_size, batch_size, learning_rate and seed."
            toml={toml}
            onChange={setToml}
          />
        )}
        <Columns>
          <Field
            label="Split field"
            hint="Optional. Metadata that says train, dev or test for each document."
          >
            <Input
              value={model.split_field}
              onChange={({ target }) => change({ split_field: target.value })}
            />
          </Field>
          {user.is_admin && (
            <Field label="Encoder" hint="Optional. A Hugging Face name, or a folder on the server.">
              <Input
                placeholder={list.recipes.find(({ name }) => name === model.recipe)?.encoder}
                value={model.encoder}
                onChange={({ target }) => change({ encoder: target.value })}
              />
            </Field>
          )}
        </Columns>
        <ErrorNotice error={start.error} />
        <DialogActions>
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" busy={start.isPending}>
            Start training
          </Button>
        </DialogActions>
      </Form>
    </Dialog>
  );
}
