// Exits 1 on a Node.js that is too old for the build. The range is that of package.json.
const [major, minor] = process.versions.node.split(".").map(Number);
process.exit((major === 20 && minor >= 19) || (major === 22 && minor >= 13) || major > 22 ? 0 : 1);
