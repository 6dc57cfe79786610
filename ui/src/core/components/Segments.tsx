import type { ReactNode } from "react";
import { ToggleButton, ToggleButtonGroup } from "react-aria-components";

export interface SegmentsProps<T> {
  label: string;
  options: readonly T[];
  nameOf: (option: T) => string;
  value: T;
  onChange: (value: T) => void;
}

/** A choice among a few options, all in view. */
export function Segments<T extends string>({ label, options, nameOf, value, onChange }: SegmentsProps<T>): ReactNode {
  return (
    <ToggleButtonGroup className="segments" aria-label={label} selectedKeys={[value]} disallowEmptySelection>
      {options.map((option) => (
        <ToggleButton key={option} id={option} onPress={() => onChange(option)}>
          {nameOf(option)}
        </ToggleButton>
      ))}
    </ToggleButtonGroup>
  );
}
