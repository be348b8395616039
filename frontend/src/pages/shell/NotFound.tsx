import { ButtonLink } from "../../ui/Button";
import { SearchIcon } from "../../ui/icons";
import { Page } from "../../ui/Page";
import { Empty } from "../../ui/states";

export function NotFound() {
  return (
    <Page title="Not found">
      <Empty
        icon={<SearchIcon size={22} />}
        title="There is no page at this address"
        action={<ButtonLink href="/">All projects</ButtonLink>}
      />
    </Page>
  );
}
