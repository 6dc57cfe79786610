// What stands in place of content that is absent, still to come, or has failed.

import type { UseQueryResult } from "@tanstack/react-query";
import { LoaderCircle } from "lucide-react";
import { Component, useState, type ReactNode } from "react";
import { Button } from "react-aria-components";
import { useTranslation } from "react-i18next";
import { asFailure } from "../../backend";
import { mendingOf, useChangeSettings } from "../actions";
import { failureText } from "../wording";
import { Kitten, type Mood } from "./Kitten";
import { RecoveryKeyPrompt } from "./RecoveryKeyPrompt";

interface EmptyStateProps {
  mood?: Mood;
  title: string;
  body: string;
  /** It is all that the screen shows, so its title is the screen's. */
  isScreen?: boolean;
  children?: ReactNode;
}

export function EmptyState({ mood = "asleep", title, body, isScreen, children }: EmptyStateProps): ReactNode {
  return (
    <div className="empty">
      <Kitten mood={mood} size={88} />
      {isScreen ? <h1>{title}</h1> : <h2>{title}</h2>}
      <p>{body}</p>
      {children}
    </div>
  );
}

interface LoadedProps<T> {
  query: UseQueryResult<T>;
  children: (data: T) => ReactNode;
}

/**
 * Shows a query's data, or else why not. Data from before a failure is not shown, unless the database was only busy:
 * that passes, and must not take away what the user is reading or typing.
 */
export function Loaded<T>({ query, children }: LoadedProps<T>): ReactNode {
  const { t } = useTranslation();
  if (query.isRefetchError && asFailure(query.error).code === "database_busy") return children(query.data);
  if (query.isError) return <Failed error={query.error} retry={() => void query.refetch()} />;
  if (query.isPending) {
    return (
      <p className="loading">
        <LoaderCircle className="spins" aria-hidden /> {t("common.loading")}
      </p>
    );
  }
  return children(query.data);
}

/** Says what went wrong, and offers what mends it. */
export function Failed({ error, retry }: { error: unknown; retry: () => void }): ReactNode {
  const { t, i18n } = useTranslation();
  const changeSettings = useChangeSettings();
  const [isAskingForKey, setIsAskingForKey] = useState(false);
  const mending = mendingOf(error);
  if (mending?.code === "paused") {
    return (
      <EmptyState title={t("remedy.pausedTitle")} body={t("remedy.pausedBody")}>
        <Button className="button primary" onPress={() => changeSettings(mending.changes)}>
          {t("remedy.paused")}
        </Button>
      </EmptyState>
    );
  }
  return (
    <EmptyState mood="alert" title={t("common.failed")} body={failureText(error, i18n)}>
      <div className="actions">
        {asFailure(error).code === "key_unavailable" && (
          <Button className="button primary" onPress={() => setIsAskingForKey(true)}>
            {t("remedy.recovery")}
          </Button>
        )}
        <Button className="button" onPress={retry}>
          {t("common.retry")}
        </Button>
      </div>
      {isAskingForKey && <RecoveryKeyPrompt onClose={() => setIsAskingForKey(false)} />}
    </EmptyState>
  );
}

/** Keeps a failure in one part from blanking the window. */
export class Recoverable extends Component<{ children: ReactNode }, { error: unknown }> {
  override state: { error: unknown } = { error: undefined };

  static getDerivedStateFromError(error: unknown): { error: unknown } {
    return { error };
  }

  override render(): ReactNode {
    const { error } = this.state;
    return error ? <Failed error={error} retry={() => this.setState({ error: undefined })} /> : this.props.children;
  }
}
