import { useMemo, type MouseEvent, type ReactNode } from "react";
import { useTranslation } from "react-i18next";
import type { KeptLine } from "../generated/operations";

const HEIGHT = 240;
/** A click this near a mark, as a share of the strip, goes to the mark. */
const REACH = 0.02;

interface StripProps {
  count: number;
  kept: KeptLine[];
  /** The lines in view. */
  range: [number, number];
  jump: (place: number) => void;
}

/** The whole history from top to bottom, with a mark wherever a line was kept. */
export function Strip({ count, kept, range, jump }: StripProps): ReactNode {
  const { t } = useTranslation();
  const scale = HEIGHT / Math.max(count, 1);
  const marks = useMemo(() => {
    const tops = new Set(kept.map(({ place }) => Math.floor(place * scale)));
    return [...tops].map((top) => `M2 ${top}h8v${Math.max(scale, 1)}h-8z`).join("");
  }, [kept, scale]);
  const onClick = (event: MouseEvent): void => {
    const box = event.currentTarget.getBoundingClientRect();
    const place = Math.min(count - 1, Math.floor(((event.clientY - box.top) / box.height) * count));
    const nearest = kept.map((line) => line.place).sort((a, b) => Math.abs(a - place) - Math.abs(b - place))[0];
    jump(nearest !== undefined && Math.abs(nearest - place) <= count * REACH ? nearest : place);
  };
  return (
    <svg className="strip" viewBox={`0 0 12 ${HEIGHT}`} preserveAspectRatio="none" role="img" onClick={onClick}>
      <title>{t("bench.strip")}</title>
      <rect y={range[0] * scale} width={12} height={Math.max((range[1] - range[0] + 1) * scale, 3)} />
      <path d={marks} />
    </svg>
  );
}
