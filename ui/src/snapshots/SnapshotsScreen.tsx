import { useDeferredValue, useState, type ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { call, choosePath } from "../backend";
import { useAction } from "../core/actions";
import { CardList, type Card } from "../core/components/CardList";
import { MenuButton } from "../core/components/MenuButton";
import { SearchBox } from "../core/components/SearchBox";
import { Empty, Loaded } from "../core/components/States";
import { relativeTime } from "../core/format";
import type { Go } from "../core/navigation";
import { useOperation } from "../core/queries";
import { clientName } from "../core/wording";
import type { ContextCard } from "../generated/operations";
import { SnapshotDetail } from "./SnapshotDetail";
import { StartSaving } from "./SnapshotRows";

export function SnapshotsScreen({ selectedId, go }: { selectedId?: string; go: Go }): ReactNode {
  const { t, i18n } = useTranslation();
  const [typed, setTyped] = useState("");
  const query = useDeferredValue(typed);
  const found = useOperation("find_contexts", { query });
  const sessions = useOperation("list_sessions", {}).data?.sessions ?? [];
  const projects = new Map(sessions.map((session) => [session.id, session.project]));

  const cardOf = (context: ContextCard): Card => {
    const client = context.client === null ? t("contexts.unknownSource") : clientName(context.client, t);
    const conversation = [client, projects.get(context.session_id ?? "")].filter(Boolean).join(" · ");
    return {
      title: context.title,
      detail: `${t("contexts.tokens", { tokens: context.output_tokens })} · ${relativeTime(context.created, i18n.language)}`,
      heading: conversation,
    };
  };

  return (
    <Loaded query={found}>
      {({ contexts }) => {
        const selected = contexts.find((context) => context.id === selectedId) ?? contexts[0];
        if (!selected && query === "" && !found.isPlaceholderData) {
          return (
            <Empty title={t("contexts.empty")} body={t("contexts.emptyBody")} isScreen>
              <div className="actions">
                <StartSaving />
                <ImportButton go={go} />
              </div>
            </Empty>
          );
        }
        return (
          <div className="split">
            <div className="master">
              <header>
                <h1>{t("screens.contexts")}</h1>
                <ImportButton go={go} />
              </header>
              <SearchBox value={typed} onChange={setTyped} />
              <CardList
                label={t("screens.contexts")}
                items={contexts}
                groupOf={({ client, session_id }) => `${client ?? ""} ${session_id ?? ""}`}
                cardOf={cardOf}
                selected={selected}
                onSelect={({ id }) => go("contexts", id)}
              />
            </div>
            {selected ? (
              <SnapshotDetail key={selected.id} card={selected} />
            ) : (
              <Empty title={t("contexts.noMatch")} body={t("contexts.noMatchBody")} />
            )}
          </div>
        );
      }}
    </Loaded>
  );
}

function ImportButton({ go }: { go: Go }): ReactNode {
  const { t } = useTranslation();
  const run = useAction();
  const items = (["import_zip", "import_folder"] as const).map((purpose) => ({
    label: t(`contexts.${purpose}`),
    run: () =>
      run(async () => {
        const path = await choosePath(purpose);
        if (path === null) return undefined;
        const { id, imported } = await call("import_context", { path });
        go("contexts", id);
        return t(imported ? "contexts.imported" : "contexts.alreadyHere");
      }),
  }));
  return <MenuButton items={items}>{t("contexts.import")}</MenuButton>;
}
