import picomatch from 'picomatch';

/** In any letter case. Names such as `Production (eu/web)` are no paths: `*` crosses slashes and brackets are text. */
export function matchesEnvironment(name: string, globs: string[]): boolean {
  const matches = (glob: string): boolean =>
    picomatch.isMatch(name.replaceAll('/', '\0'), glob.replaceAll('/', '\0').replace(/[()[\]{}|+]/g, '\\$&'), {
      dot: true,
      nocase: true,
    });
  const excluded = globs.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1));
  const included = globs.filter((glob) => !glob.startsWith('!'));
  return (included.length === 0 || included.some(matches)) && !excluded.some(matches);
}
