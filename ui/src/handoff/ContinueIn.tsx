import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { call } from "../backend";
import { useAction } from "../core/actions";
import { MenuButton } from "../core/components/MenuButton";
import { useOperation } from "../core/queries";
import type { Launcher, WriteHandoff } from "../generated/operations";

/** A menu that starts another assistant on a handoff. */
export function ContinueIn({ handoff }: { handoff: WriteHandoff }): ReactNode {
  const { t } = useTranslation();
  const run = useAction();
  const launchers = useOperation("list_launchers", {}).data?.launchers ?? [];
  const start = async ({ host, client }: Launcher): Promise<string> => {
    await call("continue_in", { handoff, client: host, in_new_window: true });
    return t("handoff.started", { client });
  };
  const items = launchers.map((launcher) => ({
    label: launcher.is_installed ? launcher.client : t("handoff.notInstalled", { client: launcher.client }),
    isDisabled: !launcher.is_installed,
    run: () => run(() => start(launcher)),
  }));
  return <MenuButton items={items}>{t("handoff.continue")}</MenuButton>;
}
