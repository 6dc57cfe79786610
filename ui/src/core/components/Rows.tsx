// A setting, with its one sentence and its control.

import { useId, type ReactNode } from "react";
import { SwitchButton, SwitchField } from "react-aria-components";
import { Segments, type SegmentsProps } from "./Segments";

interface RowProps {
  label: string;
  help?: ReactNode;
}

export function Row({ label, help, children }: RowProps & { children?: ReactNode }): ReactNode {
  return (
    <div className="row">
      <div>
        <strong>{label}</strong>
        {help && <p>{help}</p>}
      </div>
      {children}
    </div>
  );
}

interface SwitchRowProps extends RowProps {
  isOn: boolean;
  isDisabled?: boolean;
  onChange: (isOn: boolean) => void;
}

export function SwitchRow({ label, help, isOn, isDisabled, onChange }: SwitchRowProps): ReactNode {
  const helpId = useId();
  return (
    <SwitchField
      className="switch"
      aria-label={label}
      aria-describedby={helpId}
      isSelected={isOn}
      isDisabled={isDisabled}
      onChange={onChange}
    >
      <SwitchButton className="row">
        <div>
          <strong>{label}</strong>
          <p id={helpId}>{help}</p>
        </div>
        <span className="track" />
      </SwitchButton>
    </SwitchField>
  );
}

/** A setting that is one of a few options. */
export function ChoiceRow<T extends string>({ help, ...choice }: RowProps & SegmentsProps<T>): ReactNode {
  return (
    <Row label={choice.label} help={help}>
      <Segments {...choice} />
    </Row>
  );
}
