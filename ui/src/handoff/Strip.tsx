import { useMemo, type MouseEvent, type ReactNode } from "react";
import { useTranslation } from "react-i18next";
import type { RowRange } from "../core/queries";
import type { KeptLine } from "../generated/operations";

// These are the units of the drawing, which is stretched to its pane.
const WIDTH = 12;
const HEIGHT = 240;
const MIN_VIEW_HEIGHT = 3;

/** A click this near a mark, as a share of the strip, goes to the mark. */
const REACH = 0.02;

interface StripProps {
  count: number;
  kept: KeptLine[];
  /** The lines in view. */
  range: RowRange;
  jump: (place: number) => void;
}

/** The whole history from top to bottom, with a mark wherever a line was kept. */
export function Strip({ count, kept, range, jump }: StripProps): ReactNode {
  const { t } = useTranslation();
  const scale = HEIGHT / Math.max(count, 1);
  const marks = useMemo(() => marksPath(kept, scale), [kept, scale]);
  const viewHeight = Math.max((range.last - range.first + 1) * scale, MIN_VIEW_HEIGHT);
  const onClick = (event: MouseEvent): void => {
    const box = event.currentTarget.getBoundingClientRect();
    const shareFromTop = (event.clientY - box.top) / box.height;
    const place = Math.min(count - 1, Math.floor(shareFromTop * count));
    jump(keptPlaceNear(place, kept, count * REACH) ?? place);
  };
  return (
    <svg className="strip" viewBox={`0 0 ${WIDTH} ${HEIGHT}`} preserveAspectRatio="none" role="img" onClick={onClick}>
      <title>{t("bench.strip")}</title>
      <rect y={range.first * scale} width={WIDTH} height={viewHeight} />
      <path d={marks} />
    </svg>
  );
}

/** One path with a bar for each height at which a line was kept, since thousands of elements would be slow. */
function marksPath(kept: KeptLine[], scale: number): string {
  const tops = new Set(kept.map(({ place }) => Math.floor(place * scale)));
  const barHeight = Math.max(scale, 1);
  return [...tops].map((top) => `M2 ${top}h8v${barHeight}h-8z`).join("");
}

/** The place of the nearest kept line, if one is within so many lines. */
function keptPlaceNear(place: number, kept: KeptLine[], maxDistance: number): number | undefined {
  const distanceTo = (other: number): number => Math.abs(other - place);
  const withinReach = kept.map((line) => line.place).filter((other) => distanceTo(other) <= maxDistance);
  return withinReach.sort((a, b) => distanceTo(a) - distanceTo(b))[0];
}
