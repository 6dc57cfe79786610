import type { ReactNode } from "react";
import { Label, Slider, SliderThumb, SliderTrack } from "react-aria-components";
import { useTranslation } from "react-i18next";

/** The steps grow, so that a small budget can be set as finely as a large one. */
const BUDGETS = [300, 500, 750, 1000, 1500, 2000, 3000, 4000, 6000, 8000, 12_000, 16_000, 24_000, 32_000];

interface BudgetSliderProps {
  value: number;
  onChange: (tokens: number) => void;
  /** What the budget gives. */
  children: ReactNode;
}

export function BudgetSlider({ value, onChange, children }: BudgetSliderProps): ReactNode {
  const { t, i18n } = useTranslation();
  const shown = value.toLocaleString(i18n.language);
  return (
    <Slider
      className="inline-field slider"
      maxValue={BUDGETS.length - 1}
      value={BUDGETS.indexOf(value)}
      onChange={(step) => onChange(BUDGETS[step] ?? value)}
    >
      <Label>{t("handoff.budget")}</Label>
      <SliderTrack className="rail">
        <SliderThumb
          className="thumb"
          // The thumb's own value is only the number of a step.
          ref={(thumb) => thumb?.querySelector("input")?.setAttribute("aria-valuetext", shown)}
        />
      </SliderTrack>
      <strong>{shown}</strong>
      <output>{children}</output>
    </Slider>
  );
}
