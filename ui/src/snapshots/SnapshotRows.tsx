import { Copy } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "react-aria-components";
import { useTranslation } from "react-i18next";
import { useChangeSettings } from "../core/actions";
import { TwoLines } from "../core/components/TwoLines";
import { relativeTime } from "../core/format";
import type { Go } from "../core/navigation";
import { useOperation } from "../core/queries";
import { tokensInAndOut } from "../core/wording";
import type { SnapshotCard } from "../generated/operations";
import { useCopyHandoff } from "../handoff/actions";

/** A few snapshots, each of which opens or copies in one click. */
export function SnapshotRows({ cards, go }: { cards: SnapshotCard[]; go: Go }): ReactNode {
  const { t, i18n } = useTranslation();
  const copyHandoff = useCopyHandoff();
  if (cards.length === 0) {
    return (
      <div className="row">
        <p>{t("contexts.empty")}</p>
        <StartSaving />
      </div>
    );
  }
  return cards.map((card) => (
    <div key={card.id} className="row snapshot">
      <Button className="link" onPress={() => go("contexts", card.id)}>
        <TwoLines
          title={card.title}
          detail={`${tokensInAndOut(card, t)} · ${relativeTime(card.created, i18n.language)}`}
        />
      </Button>
      <Button className="button" onPress={() => copyHandoff({ source: { snapshot: card.id } })}>
        <Copy aria-hidden /> {t("contexts.copy")}
      </Button>
    </div>
  ));
}

/** The way to get snapshots, shown while results are not being saved. */
export function StartSaving(): ReactNode {
  const { t } = useTranslation();
  const settings = useOperation("get_settings", {}).data;
  const changeSettings = useChangeSettings();
  if (!settings || (settings.save_contexts && settings.save_mcp_results)) return null;
  return (
    <Button className="button" onPress={() => changeSettings({ save_contexts: true, save_mcp_results: true })}>
      {t("contexts.turnOn")}
    </Button>
  );
}
