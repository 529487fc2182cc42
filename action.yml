name: loreport
description: Check the game data of a pull request, and summarise what it changes

inputs:
  path:
    description: The folder or the file of the data, from the repository's top
    default: .
  base:
    description: The revision to compare with. Without one, as on a push, all of the data is checked
    default: ${{ github.event.pull_request.base.sha }}
  from:
    description: The format to read the data as, as for --from
    default: ''
  skip:
    description: Finding codes to leave out, with commas between them
    default: ''
  comment:
    description: Whether to put the summary in a comment on the pull request
    default: 'true'
  token:
    description: The token to comment with
    default: ${{ github.token }}

outputs:
  summary:
    description: The path of the summary, in Markdown
    value: ${{ steps.report.outputs.summary }}

runs:
  using: composite
  steps:
    - id: sources
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/scripts/action.sh" key
    - uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/loreport
        key: loreport-${{ runner.os }}-${{ runner.arch }}-${{ steps.sources.outputs.key }}
    - shell: bash
      run: bash "$GITHUB_ACTION_PATH/scripts/action.sh" install
    - id: report
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/scripts/action.sh" report
      env:
        INPUT_PATH: ${{ inputs.path }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_FROM: ${{ inputs.from }}
        INPUT_SKIP: ${{ inputs.skip }}
        INPUT_COMMENT: ${{ inputs.comment }}
        PULL_REQUEST: ${{ github.event.pull_request.number }}
        GH_TOKEN: ${{ inputs.token }}
