import type { ReactNode } from "react";

interface TicksProps<T> {
  label: string;
  options: readonly T[];
  nameOf?: (option: T) => string;
  ticked: T[];
  onChange: (ticked: T[]) => void;
}

/** A choice of any number among some options. */
export function Ticks<T extends string>({ label, options, nameOf, ticked, onChange }: TicksProps<T>): ReactNode {
  const set = (changed: T, isTicked: boolean): void =>
    onChange(options.filter((option) => (option === changed ? isTicked : ticked.includes(option))));
  return (
    <fieldset className="ticks">
      <legend>{label}</legend>
      {options.map((option) => (
        <label key={option}>
          <input
            type="checkbox"
            checked={ticked.includes(option)}
            onChange={({ target }) => set(option, target.checked)}
          />
          {nameOf?.(option) ?? option}
        </label>
      ))}
    </fieldset>
  );
}
