import { useQuery } from "@tanstack/react-query";
import { Check as Tick, CircleAlert, Info, Stethoscope } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Button } from "react-aria-components";
import { useTranslation } from "react-i18next";
import { call } from "../backend";
import { Loaded } from "../core/components/States";
import { joinFacts } from "../core/format";
import { useOperation } from "../core/queries";
import { checkText } from "../core/wording";
import type { Check, ClientState } from "../generated/operations";
import { ClientRow } from "./ClientRow";
import { Skills } from "./Skills";
import { WebAssistants } from "./WebAssistants";

/** Every assistant that TOMC can connect to, and the doctor's checks. */
export function AssistantsScreen(): ReactNode {
  const { t } = useTranslation();
  const [checkRound, setCheckRound] = useState(0);
  const list = useOperation("list_clients", {});
  const checkAgain = (): void => {
    setCheckRound(checkRound + 1);
    void list.refetch();
  };
  return (
    <Loaded query={list}>
      {({ clients }) => {
        const found = clients.filter((client) => client.found);
        const others = clients.filter((client) => !client.found);
        return (
          <div className="page narrow">
            <header className="with-control">
              <h1>{t("screens.assistants")}</h1>
              <Button className="button" onPress={checkAgain}>
                <Stethoscope aria-hidden /> {t("assistants.check")}
              </Button>
            </header>
            {checkRound > 0 && <Diagnosis round={checkRound} />}
            <ClientGroup title={t("assistants.found")} clients={found} />
            <WebAssistants />
            <Skills />
            {others.length > 0 && <ClientGroup title={t("assistants.others")} clients={others} />}
          </div>
        );
      }}
    </Loaded>
  );
}

function ClientGroup({ title, clients }: { title: string; clients: ClientState[] }): ReactNode {
  const { t } = useTranslation();
  return (
    <section className="panel">
      <header>
        <h2>{title}</h2>
      </header>
      {clients.length === 0 && <p className="row">{t("assistants.noneFound")}</p>}
      {clients.map((client) => (
        <ClientRow key={client.host} state={client} />
      ))}
    </section>
  );
}

/** Runs the doctor once for each new `round`. */
function Diagnosis({ round }: { round: number }): ReactNode {
  const { t } = useTranslation();
  // It starts a server, so a change to the data must not run it again.
  const diagnosis = useQuery({
    queryKey: ["doctor", round],
    queryFn: () => call("run_doctor", {}),
    staleTime: "static",
  });
  return (
    <section className="panel checks" aria-label={t("assistants.check")} aria-live="polite">
      <Loaded query={diagnosis}>
        {({ checks, clients }) => (
          <>
            {checks.map((check) => (
              <CheckLine key={check.kind} check={check} />
            ))}
            {clients.flatMap(({ client, problems }) =>
              problems.map((problem, index) => (
                <CheckLine key={`${client} ${index}`} check={problem} client={client} />
              )),
            )}
          </>
        )}
      </Loaded>
    </section>
  );
}

const MARKS = { ok: Tick, notice: Info, warning: CircleAlert, failed: CircleAlert };

function CheckLine({ check, client }: { check: Check; client?: string }): ReactNode {
  // A check that passes and still has advice tells of something that is off or missing, which earns no tick.
  const mark = check.verdict === "ok" && check.fix !== null ? "notice" : check.verdict;
  const Mark = MARKS[mark];
  return (
    <p className={`check ${mark}`}>
      <Mark aria-hidden />
      {joinFacts([client, checkText(check)])}
    </p>
  );
}
