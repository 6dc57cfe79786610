import { useState, type ReactNode } from "react";
import { Button } from "react-aria-components";
import { useTranslation } from "react-i18next";
import { useChangeSettings } from "../core/actions";
import { Prompt } from "../core/components/Prompt";
import { SwitchRow } from "../core/components/Rows";

/** The button, and the question behind it, by which the user allows past sessions to be indexed. */
export function SearchConsent({ label }: { label?: string }): ReactNode {
  const { t } = useTranslation();
  const change = useChangeSettings();
  const [isAsking, setIsAsking] = useState(false);
  const [keepsPruned, setKeepsPruned] = useState(false);
  return (
    <>
      <Button className="button" onPress={() => setIsAsking(true)}>
        {label ?? t("past.offer")}
      </Button>
      {isAsking && (
        <Prompt
          title={t("past.consentTitle")}
          confirmLabel={t("past.turnOn")}
          onConfirm={() => change({ search_sessions: true, keep_pruned_sessions: keepsPruned })}
          onClose={() => setIsAsking(false)}
        >
          <p>{t("settings.search_sessionsHelp")}</p>
          <SwitchRow
            label={t("settings.keep_pruned_sessions")}
            help={t("settings.keep_pruned_sessionsHelp")}
            isOn={keepsPruned}
            onChange={setKeepsPruned}
          />
        </Prompt>
      )}
    </>
  );
}
