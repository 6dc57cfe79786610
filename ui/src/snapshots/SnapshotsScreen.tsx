import { useDeferredValue, useState, type ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { CardList, type Card } from "../core/components/CardList";
import { SearchBox } from "../core/components/SearchBox";
import { useSteadyChoice } from "../core/components/selection";
import { EmptyState, Loaded } from "../core/components/States";
import { joinFacts, relativeTime } from "../core/format";
import type { Go } from "../core/navigation";
import { useOperation, useSessions } from "../core/queries";
import { clientName } from "../core/wording";
import type { SnapshotCard } from "../generated/operations";
import { ImportBundleMenu } from "./BundleMenus";
import { SnapshotDetail } from "./SnapshotDetail";
import { StartSaving } from "./SnapshotRows";

/** The snapshots, grouped by the chat that each came from, beside the one that is selected. */
export function SnapshotsScreen({ selectedId, go }: { selectedId?: string; go: Go }): ReactNode {
  const { t, i18n } = useTranslation();
  const [typed, setTyped] = useState("");
  const [chosenId, setChosenId] = useState(selectedId);
  const query = useDeferredValue(typed);
  const found = useOperation("find_contexts", { query });
  const search = found.isPlaceholderData ? "" : query;
  const selected = useSteadyChoice(found.data?.contexts ?? [], ({ id }) => id, chosenId, search);
  const sessions = useSessions();
  const projects = new Map(sessions.map((session) => [session.id, session.project]));

  const cardOf = (snapshot: SnapshotCard): Card => {
    const client =
      snapshot.client === null ? t("contexts.unknownSource") : clientName(snapshot.client, snapshot.own_client, t);
    const size = t("contexts.tokens", { tokens: snapshot.output_tokens });
    return {
      title: snapshot.title,
      detail: joinFacts([size, relativeTime(snapshot.created, i18n.language)]),
      heading: joinFacts([client, projects.get(snapshot.session_id ?? "")]),
    };
  };

  return (
    <Loaded query={found}>
      {({ contexts }) => {
        const hasNoSnapshots = !selected && query === "" && !found.isPlaceholderData;
        if (hasNoSnapshots) return <NoSnapshots go={go} />;
        return (
          <div className="split">
            <div className="master">
              <header>
                <h1>{t("screens.contexts")}</h1>
                <ImportBundleMenu go={go} />
              </header>
              <SearchBox value={typed} onChange={setTyped} />
              <CardList
                key={query}
                label={t("screens.contexts")}
                items={contexts}
                groupOf={({ client, session_id }) => `${client ?? ""} ${session_id ?? ""}`}
                cardOf={cardOf}
                selected={selected}
                onSelect={({ id }) => setChosenId(id)}
              />
            </div>
            {selected ? (
              <SnapshotDetail key={selected.id} card={selected} />
            ) : (
              <EmptyState title={t("contexts.noMatch")} body={t("contexts.noMatchBody")} />
            )}
          </div>
        );
      }}
    </Loaded>
  );
}

function NoSnapshots({ go }: { go: Go }): ReactNode {
  const { t } = useTranslation();
  return (
    <EmptyState title={t("contexts.empty")} body={t("contexts.emptyBody")} isScreen>
      <div className="actions">
        <StartSaving />
        <ImportBundleMenu go={go} />
      </div>
    </EmptyState>
  );
}
