import { Search } from "lucide-react";
import type { ReactNode } from "react";
import { Input, SearchField } from "react-aria-components";
import { useTranslation } from "react-i18next";

export function SearchBox({ value, onChange }: { value: string; onChange: (words: string) => void }): ReactNode {
  const { t } = useTranslation();
  return (
    <SearchField className="search" aria-label={t("contexts.search")} value={value} onChange={onChange}>
      <Search aria-hidden />
      <Input placeholder={t("contexts.search")} />
    </SearchField>
  );
}
