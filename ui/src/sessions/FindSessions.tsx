import type { ReactNode } from "react";
import { Button } from "react-aria-components";
import { useTranslation } from "react-i18next";
import { useChangeSettings } from "../core/actions";

/** The button by which the user allows transcripts to be read. */
export function FindSessions(): ReactNode {
  const { t } = useTranslation();
  const change = useChangeSettings();
  return (
    <Button className="button primary" onPress={() => change({ read_transcripts: true })}>
      {t("sessions.find")}
    </Button>
  );
}
