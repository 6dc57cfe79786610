import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { call } from "../backend";
import { useAction } from "../core/actions";
import { MenuButton } from "../core/components/MenuButton";
import { useOperation } from "../core/queries";
import type { WriteHandoff } from "../generated/operations";

export function ContinueIn({ handoff }: { handoff: WriteHandoff }): ReactNode {
  const { t } = useTranslation();
  const run = useAction();
  const launchers = useOperation("list_launchers", {}).data?.launchers ?? [];
  const items = launchers.map(({ host, client, is_installed }) => ({
    label: is_installed ? client : t("handoff.notInstalled", { client }),
    isDisabled: !is_installed,
    run: () =>
      run(async () => {
        await call("continue_in", { handoff, client: host, in_new_window: true });
        return t("handoff.started", { client });
      }),
  }));
  return <MenuButton items={items}>{t("handoff.continue")}</MenuButton>;
}
