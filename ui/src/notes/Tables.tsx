// A vault's tables, and the answer to a query of one.

import { ArrowDown, ArrowUp, ChevronLeft, ChevronRight } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Button } from "react-aria-components";
import { useTranslation } from "react-i18next";
import { IconButton } from "../core/components/IconButton";
import { MenuButton } from "../core/components/MenuButton";
import { EmptyState, Loaded } from "../core/components/States";
import { TextBox } from "../core/components/TextBox";
import { useLiveOperation, useOperation } from "../core/queries";
import { failureText } from "../core/wording";
import type { DateOrder, TableAnswer } from "../generated/operations";

const PAGE_ROWS = 100;
const DATE_ORDERS = ["dmy", "mdy", "ymd"] as const;

export function Tables({ vault }: { vault: string }): ReactNode {
  const { t } = useTranslation();
  const list = useOperation("list_tables", { name: vault });
  const [chosen, choose] = useState<string>();
  return (
    <div className="workbench">
      <Loaded query={list}>
        {({ tables }) => {
          const table = chosen ?? tables[0];
          if (table === undefined) return <EmptyState title={t("tables.empty")} body={t("tables.emptyBody")} />;
          const chooser = (
            <MenuButton items={tables.map((path) => ({ label: path, run: () => choose(path) }))}>
              <span className="one-line">{table}</span>
            </MenuButton>
          );
          return <TableQuery key={table} vault={vault} table={table} chooser={chooser} />;
        }}
      </Loaded>
    </div>
  );
}

/** The items of a field, which are parted by semicolons. */
function itemsOf(text: string): string[] {
  return text.split(/[;；]/).filter((item) => item.trim() !== "");
}

function TableQuery({ vault, table, chooser }: { vault: string; table: string; chooser: ReactNode }): ReactNode {
  const { t, i18n } = useTranslation();
  const [typed, setTyped] = useState({ sheet: "", where: "", groups: "", figures: "" });
  const [dates, setDates] = useState<DateOrder>();
  const [order, setOrder] = useState<string>();
  const [offset, setOffset] = useState(0);
  const answer = useLiveOperation("query_table", {
    name: vault,
    table: typed.sheet ? `${table}#${typed.sheet}` : table,
    where: itemsOf(typed.where),
    group_by: itemsOf(typed.groups),
    aggregate: itemsOf(typed.figures),
    order: order === undefined ? [] : [order],
    dates,
    limit: PAGE_ROWS,
    offset,
  });
  const field = (name: keyof typeof typed): ReactNode => {
    const change = (text: string): void => {
      setTyped({ ...typed, [name]: text });
      setOffset(0);
      // The other fields change which columns there are to sort by.
      if (name !== "where") setOrder(undefined);
    };
    return <TextBox label={t(`tables.${name}`)} hint={t(`tables.${name}Hint`)} value={typed[name]} onChange={change} />;
  };
  const sortBy = (column: string): void => {
    setOrder(order === column ? `-${column}` : column);
    setOffset(0);
  };
  const nextOffset = answer.data?.next_offset ?? null;
  return (
    <>
      <div className="filters table-choice">
        {chooser}
        <MenuButton
          items={[undefined, ...DATE_ORDERS].map((order) => ({
            label: t(`tables.${order ?? "anyOrder"}`),
            run: () => setDates(order),
          }))}
        >
          {t(`tables.${dates ?? "anyOrder"}`)}
        </MenuButton>
        <IconButton
          label={t("tables.previous")}
          isDisabled={offset === 0}
          onPress={() => setOffset(offset - PAGE_ROWS)}
        >
          <ChevronLeft aria-hidden />
        </IconButton>
        <IconButton
          label={t("tables.next")}
          isDisabled={nextOffset === null}
          onPress={() => setOffset(offset + PAGE_ROWS)}
        >
          <ChevronRight aria-hidden />
        </IconButton>
      </div>
      <div className="filters">
        {/\.(xls\w?|ods|json)$/i.test(table) && field("sheet")}
        {field("where")}
        {field("groups")}
        {field("figures")}
      </div>
      <small role="status">{answer.error ? failureText(answer.error, i18n) : answer.data?.summary}</small>
      {answer.data && !answer.error && <Records answer={answer.data} order={order} onSort={sortBy} />}
    </>
  );
}

interface RecordsProps {
  answer: TableAnswer;
  order?: string;
  onSort: (column: string) => void;
}

function Records({ answer: { table, columns, rows }, order, onSort }: RecordsProps): ReactNode {
  const classes = columns.map((_, index) =>
    rows.some((row) => typeof row[index] === "number") ? "number" : undefined,
  );
  return (
    <div className="pane records" tabIndex={0}>
      <table aria-label={table}>
        <thead>
          <tr>
            {columns.map((column, index) => (
              <th key={column} className={classes[index]}>
                <Button className="link" onPress={() => onSort(column)}>
                  {column}
                  {order === column && <ArrowUp aria-hidden />}
                  {order === `-${column}` && <ArrowDown aria-hidden />}
                </Button>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, number) => (
            <tr key={number}>
              {row.map((cell, index) => (
                <td key={index} className={classes[index]}>
                  {cell}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
