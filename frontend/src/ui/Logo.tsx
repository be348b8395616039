/** Two marks that overlap. The colours are the same in both themes, as in the tab's icon. */
export function Logo({ size = 22 }: { size?: number }) {
  return <img src={`${import.meta.env.BASE_URL}favicon.svg`} width={size} height={size} alt="" />;
}
