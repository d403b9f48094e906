// For all of the repository's JavaScript. `npm run lint` runs it from the repository's root, which the paths below start at.

import js from '@eslint/js';
import globals from 'globals';

export default [
  { ignores: ['contrib/js/types/'] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    linterOptions: { reportUnusedDisableDirectives: 'error' },
    rules: {
      'eqeqeq': ['error', 'smart'],
      'no-var': 'error',
      'prefer-const': ['error', { destructuring: 'all' }],
    },
  },
  { files: ['contrib/js/{test,bench}/**', 'examples/guides/rapier/{headless.js,test/**}'], languageOptions: { globals: globals.node } },
  { files: ['examples/server/testdata/**'], languageOptions: { globals: { game: 'readonly' } } },
];
