/** Files chosen for an import, by their paths. The paths pair each brat text with its `.ann`. */
export type Picked = ReadonlyMap<string, File>;

/** Such as `.git` and `.DS_Store`, which a folder brings along unasked. */
function isHidden(name: string): boolean {
  return name.startsWith(".");
}

export function fromInput(files: Iterable<File>): Picked {
  return new Map(
    Array.from(files)
      .filter((file) => !file.webkitRelativePath.split("/").slice(1).some(isHidden))
      .map((file) => [file.webkitRelativePath || file.name, file]),
  );
}

export async function fromDrop(data: DataTransfer): Promise<Picked> {
  const entries = Array.from(data.items, (item) => item.webkitGetAsEntry()).filter(
    (entry) => entry !== null,
  );
  if (!entries.some((entry) => entry.isDirectory)) return fromInput(data.files);
  return new Map((await Promise.all(entries.map(filesUnder))).flat());
}

async function filesUnder(entry: FileSystemEntry): Promise<[string, File][]> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) =>
      (entry as FileSystemFileEntry).file(resolve, reject),
    );
    return [[entry.fullPath.slice(1), file]];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const children: FileSystemEntry[] = [];
  // A reader hands out a folder in batches, and then an empty one.
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) =>
      reader.readEntries(resolve, reject),
    );
    if (batch.length === 0) break;
    children.push(...batch.filter(({ name }) => !isHidden(name)));
  }
  return (await Promise.all(children.map(filesUnder))).flat();
}
