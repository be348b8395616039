import { Button } from "../../ui/Button";
import { ChevronLeftIcon, ChevronRightIcon } from "../../ui/icons";
import { Row } from "../../ui/Page";

/** The buttons that turn a list's pages. A way that is closed is `false`. */
export function Turn({
  onPrevious,
  onNext,
}: Record<"onPrevious" | "onNext", (() => void) | false>) {
  return (
    <Row>
      <Button
        size="small"
        icon={<ChevronLeftIcon />}
        disabled={!onPrevious}
        onClick={onPrevious || undefined}
      >
        Previous
      </Button>
      <Button size="small" disabled={!onNext} onClick={onNext || undefined}>
        Next
        <ChevronRightIcon />
      </Button>
    </Row>
  );
}
