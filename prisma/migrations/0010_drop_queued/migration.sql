-- AlterTable
ALTER TABLE "Check" DROP COLUMN "queued";
