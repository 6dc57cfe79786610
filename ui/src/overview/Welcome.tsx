import { Check } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Button } from "react-aria-components";
import { useTranslation } from "react-i18next";
import { Kitten } from "../core/components/Kitten";
import { Loaded } from "../core/components/States";
import { TwoLines } from "../core/components/TwoLines";
import { joinFacts, relativeTime } from "../core/format";
import { sessionKey, type Go, type Prepare } from "../core/navigation";
import { useOperation } from "../core/queries";
import { sessionTitle, tokensInAndOut } from "../core/wording";
import { FindSessions } from "../sessions/FindSessions";
import { latestSession } from "../sessions/latest";
import { SearchConsent } from "../sessions/SearchConsent";
import { DownloadProgress, DownloadPrompt, progressText, useModelDownload } from "../settings/ModelDownload";
import { ClientRow } from "../setup/ClientRow";

/** The first step's title names this many days until the sample has come and says so itself. */
const SAMPLE_DAYS = 120;

interface WelcomeProps {
  go: Go;
  prepare: Prepare;
  onActivity: () => void;
}

/** The Overview until it has something to show. */
export function Welcome({ go, prepare, onActivity }: WelcomeProps): ReactNode {
  const { t } = useTranslation();
  return (
    <div className="page narrow">
      <header className="greeting">
        <Kitten mood="awake" size={72} />
        <div>
          <h1>{t("welcome.title")}</h1>
          <p>{t("welcome.body")}</p>
        </div>
      </header>
      <SampleStep prepare={prepare} />
      <ConnectStep go={go} />
      <Step number={3} title={t("welcome.brief")}>
        <LatestSession go={go} />
      </Step>
      <SearchStep go={go} onActivity={onActivity} />
      <MeaningStep />
    </div>
  );
}

function SearchStep({ go, onActivity }: Omit<WelcomeProps, "prepare">): ReactNode {
  const { t } = useTranslation();
  const maySearch = useOperation("get_settings", {}).data?.search_sessions;
  return (
    <Step number={4} title={t("past.welcome")} isDone={maySearch}>
      <div className="row">
        <p>{t("past.welcomeBody")}</p>
        {maySearch ? (
          <div className="actions">
            <Button className="button" onPress={onActivity}>
              {t("activity.see")}
            </Button>
            <Button className="button" onPress={() => go("sessions")}>
              {t("past.goSearch")}
            </Button>
          </div>
        ) : (
          <SearchConsent />
        )}
      </div>
    </Step>
  );
}

function SampleStep({ prepare }: { prepare: Prepare }): ReactNode {
  const { t, i18n } = useTranslation();
  const language = i18n.language === "zh" ? "zh" : "en";
  const sample = useOperation("try_tomc", { language });
  return (
    <Step number={1} title={t("welcome.sample", { days: sample.data?.days ?? SAMPLE_DAYS })}>
      <Loaded query={sample}>
        {({ context_reduction, values }) => (
          <div className="row">
            <div className="shrink">
              <strong className="accent">{tokensInAndOut(context_reduction, t)}</strong>
              <p>{t("welcome.values", { values: joinFacts(values.map(({ key, value }) => `${key} = ${value}`)) })}</p>
            </div>
            <Button className="button" onPress={() => prepare({ sample: language })}>
              {t("welcome.seeSample")}
            </Button>
          </div>
        )}
      </Loaded>
    </Step>
  );
}

function ConnectStep({ go }: { go: Go }): ReactNode {
  const { t } = useTranslation();
  const clients = useOperation("list_clients", {}).data?.clients ?? [];
  const found = clients.filter((client) => client.found);
  return (
    <Step number={2} title={t("welcome.connect")} isDone={found.some((client) => client.configured)}>
      {found.map((client) => (
        <ClientRow key={client.host} state={client} />
      ))}
      {found.length === 0 && (
        <div className="row">
          <p>{t("assistants.noneFound")}</p>
          <Button className="button" onPress={() => go("assistants")}>
            {t("common.seeAll")}
          </Button>
        </div>
      )}
    </Step>
  );
}

/** The latest session that has a brief, or else why there is none. */
function LatestSession({ go }: { go: Go }): ReactNode {
  const { t, i18n } = useTranslation();
  const mayRead = useOperation("get_settings", {}).data?.read_transcripts;
  const sessions = useOperation("list_sessions", {});
  const latest = latestSession(sessions.data?.sessions ?? []);
  if (latest) {
    return (
      <div className="row">
        <TwoLines
          title={sessionTitle(latest)}
          detail={joinFacts([latest.client, relativeTime(latest.last_seen, i18n.language)])}
        />
        <Button className="button primary" onPress={() => go("sessions", sessionKey(latest))}>
          {t("welcome.seeBrief")}
        </Button>
      </div>
    );
  }
  if (!mayRead) {
    return (
      <div className="row">
        <p>{t("sessions.findBody")}</p>
        <FindSessions />
      </div>
    );
  }
  return (
    <div className="row">
      <p>{t(sessions.isFetching ? "common.loading" : "sessions.emptyBody")}</p>
    </div>
  );
}

/** Offers the model that understands the window's language. */
function MeaningStep(): ReactNode {
  const { t, i18n } = useTranslation();
  const { meaning, install } = useModelDownload();
  const [isAsking, setIsAsking] = useState(false);
  if (!meaning) return null;
  const model = i18n.language === "en" ? "english" : "multilingual";
  return (
    <Step number={5} title={t("welcome.meaning")} isDone={meaning.is_ready}>
      <div className="row">
        <p>{progressText(meaning, t)}</p>
        {!meaning.is_ready && !meaning.installing && (
          <Button className="button" onPress={() => setIsAsking(true)}>
            {t("welcome.getModel")}
          </Button>
        )}
      </div>
      <DownloadProgress />
      {isAsking && (
        <DownloadPrompt meaning={meaning} model={model} install={install} onClose={() => setIsAsking(false)} />
      )}
    </Step>
  );
}

interface StepProps {
  number: number;
  title: string;
  isDone?: boolean;
  children: ReactNode;
}

function Step({ number, title, isDone, children }: StepProps): ReactNode {
  return (
    <section className="panel step">
      <header>
        <i className={isDone ? "done" : undefined} aria-hidden>
          {isDone ? <Check /> : number}
        </i>
        <h2>{title}</h2>
      </header>
      {children}
    </section>
  );
}
