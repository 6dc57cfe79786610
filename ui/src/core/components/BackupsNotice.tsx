import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { useOperation } from "../queries";

/** Tells a user who is about to delete something that their backups keep it. */
export function BackupsNotice(): ReactNode {
  const { t } = useTranslation();
  const count = useOperation("list_backups", {}).data?.backups.length ?? 0;
  return count > 0 && <p>{t("remains.inBackups", { count })}</p>;
}
