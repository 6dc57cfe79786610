import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Button } from "react-aria-components";
import { useTranslation } from "react-i18next";
import { failureText } from "../wording";
import { Kitten, type Mood } from "./Kitten";

interface EmptyProps {
  mood?: Mood;
  title: string;
  body: string;
  children?: ReactNode;
}

export function Empty({ mood = "asleep", title, body, children }: EmptyProps): ReactNode {
  return (
    <div className="empty">
      <Kitten mood={mood} size={88} />
      <h2>{title}</h2>
      <p>{body}</p>
      {children}
    </div>
  );
}

/** Shows a query's data, or else why not. Data from before a failure is never shown. */
export function Loaded<T>({
  query,
  children,
}: {
  query: UseQueryResult<T>;
  children: (data: T) => ReactNode;
}): ReactNode {
  const { t, i18n } = useTranslation();
  if (query.isError) {
    return (
      <Empty mood="alert" title={t("common.failed")} body={failureText(query.error, i18n)}>
        <Button className="button" onPress={() => void query.refetch()}>
          {t("common.retry")}
        </Button>
      </Empty>
    );
  }
  return query.isPending ? <p className="loading">{t("common.loading")}</p> : children(query.data);
}
