import type { ReactNode } from "react";
import { Button } from "react-aria-components";
import { useTranslation } from "react-i18next";
import type { Go } from "../core/navigation";
import { useOperation } from "../core/queries";

/** The figure that counts the active sessions, and leads to them. */
export function ActiveSessions({ go }: { go: Go }): ReactNode {
  const { t } = useTranslation();
  const sessions = useOperation("list_sessions", {});
  const active = sessions.data?.sessions.filter((session) => session.state === "active") ?? [];
  const assistants = new Set(active.map((session) => session.client));
  return (
    <Button className="panel figure" onPress={() => go("sessions")}>
      <span>{t("overview.active")}</span>
      <strong>{sessions.isSuccess ? active.length : "–"}</strong>
      <small>{assistants.size > 0 ? [...assistants].join(", ") : t("overview.noneActive")}</small>
    </Button>
  );
}
