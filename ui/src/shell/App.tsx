import type { UseQueryResult } from "@tanstack/react-query";
import { useEffect, useEffectEvent, useState, type ReactNode } from "react";
import { Button, I18nProvider } from "react-aria-components";
import { useTranslation } from "react-i18next";
import { call, onFileDrop } from "../backend";
import { useAction, useChangeSettings } from "../core/actions";
import type { Mood } from "../core/components/Kitten";
import { Recoverable } from "../core/components/States";
import { useToast } from "../core/components/Toasts";
import { SCREENS, type Go, type Prepare, type Screen } from "../core/navigation";
import { useDesktop, useOperation } from "../core/queries";
import { isDialogOpen, useShortcut } from "../core/shortcuts";
import type { Settings, Source } from "../generated/operations";
import { useOpenHistory } from "../handoff/actions";
import { PrepareScreen } from "../handoff/PrepareScreen";
import { MemoryScreen } from "../notes/MemoryScreen";
import { OverviewScreen } from "../overview/OverviewScreen";
import { LimitBanner } from "../sessions/LimitBanner";
import { SessionsScreen } from "../sessions/SessionsScreen";
import { SettingsScreen } from "../settings/SettingsScreen";
import { AssistantsScreen } from "../setup/AssistantsScreen";
import { useImportBundle } from "../snapshots/BundleMenus";
import { SnapshotsScreen } from "../snapshots/SnapshotsScreen";
import { useAppearance } from "./appearance";
import { Palette } from "./Palette";
import { Sidebar } from "./Sidebar";

/** Ctrl with a digit shows the screen at that place in the sidebar. */
const SCREEN_KEYS = SCREENS.map((_, index) => String(index + 1));

/** The screen on show, and the item that is selected on it. */
interface Place {
  screen: Screen;
  id?: string;
  words?: string;
  /** A screen starts afresh with each visit, so that no earlier search hides the item that it was asked for. */
  visit: number;
}

/** The whole window: the sidebar, the banners, and one screen. */
export function App(): ReactNode {
  const [place, setPlace] = useState<Place>({ screen: "overview", visit: 0 });
  const [history, setHistory] = useState<Source>();
  const [typedHistory, setTypedHistory] = useState("");
  const [shownSession, setShownSession] = useState<string>();
  const [isFinding, setIsFinding] = useState(false);
  const settings = useOperation("get_settings", {});
  const desktop = useDesktop();
  const language = useAppearance(settings.data, desktop);

  const go: Go = (screen, id, words) =>
    setPlace((place) => {
      const isThere = place.screen === screen && id === undefined;
      return isThere ? place : { screen, id, words, visit: place.visit + 1 };
    });
  const prepare: Prepare = (source) => {
    setHistory(source);
    go("prepare");
  };
  const openHistory = useOpenHistory(prepare);
  useShortcut(SCREEN_KEYS, (key) => go(SCREENS[SCREEN_KEYS.indexOf(key)]?.screen ?? "overview"));
  useShortcut([","], () => go("settings"));
  useShortcut(["O"], openHistory);
  useShortcut(["K"], () => setIsFinding(true));
  useDroppedFiles(go, prepare);
  const forgetHistories = (): void => {
    setHistory(undefined);
    setTypedHistory("");
  };

  // Nothing is drawn until the language and the theme are known, so that neither flashes.
  if (!desktop || !settings.isFetched) return null;
  const mayRead = settings.data?.read_transcripts === true;
  const isPaused = settings.data?.enabled === false;
  const shownKey = place.screen === "sessions" && mayRead ? shownSession : undefined;
  return (
    <I18nProvider locale={language}>
      <Sidebar current={place.screen} mood={moodOf(settings)} go={go} onFind={() => setIsFinding(true)} />
      <main>
        {isPaused && <PausedBanner />}
        <LimitBanner mayRead={mayRead} isHidden={isPaused} shownKey={shownKey} />
        <Recoverable key={place.visit}>
          {place.screen === "overview" && <OverviewScreen go={go} prepare={prepare} />}
          {place.screen === "sessions" && (
            <SessionsScreen selectedId={place.id} searchedFor={place.words} onShow={setShownSession} go={go} />
          )}
          {place.screen === "contexts" && <SnapshotsScreen selectedId={place.id} go={go} />}
          {place.screen === "prepare" && (
            <PrepareScreen source={history} typed={typedHistory} onType={setTypedHistory} prepare={prepare} />
          )}
          {place.screen === "memory" && (
            <MemoryScreen selectedName={place.id} searchedFor={place.words} prepare={prepare} />
          )}
          {place.screen === "assistants" && <AssistantsScreen />}
          {place.screen === "settings" && <SettingsScreen onCleared={forgetHistories} />}
        </Recoverable>
      </main>
      {isFinding && <Palette go={go} prepare={prepare} onClose={() => setIsFinding(false)} />}
    </I18nProvider>
  );
}

/** Imports a bundle that is dropped on the window, and prepares anything else. */
function useDroppedFiles(go: Go, prepare: Prepare): void {
  const { t } = useTranslation();
  const run = useAction();
  const toast = useToast();
  const importBundle = useImportBundle(go);
  const take = async (path: string): Promise<string | undefined> => {
    const { is_bundle } = await call("recognise_bundle", { path });
    if (is_bundle) return importBundle(path);
    prepare({ file: path });
    return undefined;
  };
  const onDrop = useEffectEvent((path: string) => {
    // Leaving the screen would close the dialog, and lose what is typed in it.
    if (isDialogOpen()) toast({ text: t("app.closeDialogFirst"), isFailure: true });
    else run(() => take(path));
  });
  useEffect(() => onFileDrop((path) => onDrop(path)), []);
}

function moodOf(settings: UseQueryResult<Settings>): Mood {
  if (settings.isError) return "alert";
  return settings.data?.enabled === false ? "asleep" : "awake";
}

function PausedBanner(): ReactNode {
  const { t } = useTranslation();
  const changeSettings = useChangeSettings();
  return (
    <div className="banner" role="status">
      {t("app.pausedNotice")}
      <Button className="button" onPress={() => changeSettings({ enabled: true })}>
        {t("app.resume")}
      </Button>
    </div>
  );
}
