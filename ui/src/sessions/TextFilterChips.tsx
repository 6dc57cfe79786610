import type { ReactNode } from "react";
import { ToggleButton } from "react-aria-components";
import { useTranslation } from "react-i18next";
import type { SessionCard } from "../generated/operations";
import type { TextFilters } from "./textSearch";

const RECENT_DAYS = [7, 30];

interface TextFilterChipsProps {
  sessions: SessionCard[];
  filters: TextFilters;
  onChange: (filters: TextFilters) => void;
}

/** Narrows a search to one assistant, or to the last days. */
export function TextFilterChips({ sessions, filters, onChange }: TextFilterChipsProps): ReactNode {
  const { t } = useTranslation();
  const clients = new Map(sessions.filter(({ title }) => title !== null).map(({ host, client }) => [host, client]));
  const chip = (name: keyof TextFilters, value: string, label: string): ReactNode => (
    <ToggleButton
      key={value}
      className="chip"
      isSelected={filters[name] === value}
      onChange={(isOn) => onChange({ ...filters, [name]: isOn ? value : undefined })}
    >
      {label}
    </ToggleButton>
  );
  return (
    <div className="chips text-filters">
      {RECENT_DAYS.map((days) => chip("from", dayBefore(days), t("past.lastDays", { days })))}
      {clients.size > 1 && [...clients].map(([host, name]) => chip("client", host, name))}
    </div>
  );
}

/** The user's own day so many days ago, as YYYY-MM-DD. */
function dayBefore(days: number): string {
  const now = new Date();
  return new Date(Date.UTC(now.getFullYear(), now.getMonth(), now.getDate() - days)).toISOString().slice(0, 10);
}
