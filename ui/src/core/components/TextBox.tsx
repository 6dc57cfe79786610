import type { ReactNode } from "react";
import { Input, Label, TextArea, TextField } from "react-aria-components";

interface TextBoxProps {
  label: string;
  hint?: string;
  value: string;
  isLong?: boolean;
  autoFocus?: boolean;
  maxLength?: number;
  onChange: (value: string) => void;
}

export function TextBox({ label, hint, isLong, ...field }: TextBoxProps): ReactNode {
  return (
    <TextField className="field" {...field}>
      <Label>{label}</Label>
      {isLong ? <TextArea placeholder={hint} /> : <Input placeholder={hint} />}
    </TextField>
  );
}
