import type { ReactNode } from "react";
import { Input, Label, TextArea, TextField } from "react-aria-components";

interface TextBoxProps {
  label: string;
  hint?: string;
  value: string;
  isLong?: boolean;
  autoFocus?: boolean;
  maxLength?: number;
  isInvalid?: boolean;
  onChange: (value: string) => void;
}

export function TextBox({ label, hint, isLong, ...field }: TextBoxProps): ReactNode {
  return (
    <TextField className="field" validationBehavior="aria" {...field}>
      <Label>{label}</Label>
      {isLong ? <TextArea placeholder={hint} /> : <Input placeholder={hint} />}
    </TextField>
  );
}

/** The product takes no longer name for a notebook, nor title for a snapshot. */
const MAX_NAME_CHARS = 120;

/** The one field of a prompt that asks for a name. The suggested name is selected, so that typing replaces it. */
export function NameBox({ label, value, onChange }: Pick<TextBoxProps, "label" | "value" | "onChange">): ReactNode {
  return (
    <TextField className="field" value={value} onChange={onChange} maxLength={MAX_NAME_CHARS} autoFocus>
      <Label>{label}</Label>
      <Input onFocus={(event) => event.target.select()} />
    </TextField>
  );
}
