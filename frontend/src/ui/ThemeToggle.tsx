import { IconButton } from "./Button";
import { ThemeIcon } from "./icons";
import { toggleTheme } from "./theme";

export function ThemeToggle() {
  return (
    <IconButton label="Switch between light and dark" icon={<ThemeIcon />} onClick={toggleTheme} />
  );
}
